"""Rules as data: their types, the packs that hold them, and which apply where."""
