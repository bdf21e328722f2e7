"""The rating processor, the feed and the bracket consumer."""
