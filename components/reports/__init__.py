"""What can be taken away: text, JSON, HTML and CSV."""
