"""The kinds of scalar, their normal forms, and the operations on any of them."""
