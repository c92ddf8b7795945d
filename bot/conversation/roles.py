"""Who may do what. An action names a set of roles, and any one of them will do."""

Roles = frozenset[str]

ROLES = ("field", "planner", "client", "committee")
ADMIN, ANYONE = frozenset({"admin"}), frozenset({"known"})
FIELD, PLANNER = frozenset({"field", "planner"}), frozenset({"planner"})
CLIENT, TENDER = frozenset({"client"}), frozenset({"client", "committee"})
