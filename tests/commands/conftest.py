from tiny_course import course, no_kernel, site

__all__ = ["course", "no_kernel", "site"]
