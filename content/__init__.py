"""From a page's bytes to its document and features. Nothing here touches the store or the network."""
