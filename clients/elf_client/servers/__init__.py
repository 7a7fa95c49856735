"""Where servers are: by address, on the LAN, or started here."""
