"""Series of matches on either server, their storage and statistics, and the UDP match runner."""
