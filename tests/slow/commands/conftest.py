from tiny_course import course, site

__all__ = ["course", "site"]
