import os

from arena.cli import disable_library_threads

# These fork pytest's own process, which must have no thread yet. Arrow and OpenMP start thread
# pools that never end, once another test reads a table or fits a model.
FORKING_DIRECTORIES = ("player", "series", "tuning")

disable_library_threads()
os.environ["PYTHONWARNINGS"] = "error::DeprecationWarning"  # in the commands that tests run


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.parent.name not in FORKING_DIRECTORIES)
