"""The rules, one to a file. Each queries a typed job; its docstring is its manual."""
