"""Citations in no fixed style, as chatbots and people type them."""
