"""Reading and writing Go records in the Smart Game Format."""
