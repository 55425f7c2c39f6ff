"""Readers for the files that Likelier imports. Nothing here touches the library or the network."""
