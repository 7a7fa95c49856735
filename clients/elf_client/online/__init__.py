"""Playing on a server. Here the pages and the network meet."""
