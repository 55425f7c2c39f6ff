"""The files that Likelier reads and writes. Nothing here touches the library or the network."""
