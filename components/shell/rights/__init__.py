"""Who is asking, what they may see, and what is kept for them."""
