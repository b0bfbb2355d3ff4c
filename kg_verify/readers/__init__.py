"""From a user's file to the references in it."""
