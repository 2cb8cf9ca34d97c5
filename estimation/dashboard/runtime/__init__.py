"""What runs a page: elements, the protocol and its hosts. It knows no statistics."""
