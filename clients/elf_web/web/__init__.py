"""What a browser asks for: pages, forms and the link to a table."""
