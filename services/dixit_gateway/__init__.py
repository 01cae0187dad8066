"""The gateway: HTTP, WebSockets and the web pages, on the client."""
