"""The dashboard. A page is a function of its address and the store, rendered on the server.

The browser stays live by fetching its address again whenever the feed moves. So a page can never
drift from the store, every view can be shared, and all of it works without scripts.
"""
