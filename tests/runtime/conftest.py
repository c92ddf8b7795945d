from tests.conversation.conftest import empty_site, sam, site  # noqa: F401
