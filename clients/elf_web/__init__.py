"""The browser client: it draws pages, and holds a seat for each guest. All of it is private."""
