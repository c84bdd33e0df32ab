"""The browser edition: the course in JupyterLite, with Pyodide as its Python.

The modules here build it. `kernel/` runs in its Python, `web/` starts its page, and
`plugins/` join JupyterLab's extension.
"""
