"""From bytes to text, archive members, XML, tables and TOML. Nothing here knows what a reference is."""
