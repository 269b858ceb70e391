"""The kinds of view: kets, tables, derivations, conditions and prose."""
