"""The file formats that can be corrected. Each finds its entries in a text, and writes an `Amendment` into one."""
