"""A session with a Neo4j database, from its address and the environment."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

from kg_verify.model import KgVerifyError

# The nodes and relationships that the mirror made have this property, and no others are ever changed.
OURS = "kgv_id"


def is_address(given: object) -> bool:
    return isinstance(given, str) and bool(re.match(r"(?:bolt|neo4j)(?:\+s|\+ssc)?://", given))


@contextmanager
def session(address: str) -> Iterator[Any]:
    try:
        import neo4j
    except ImportError:
        raise KgVerifyError("Neo4j needs the neo4j extra: pip install '.[neo4j]'") from None
    if not is_address(address) or (parts := urlsplit(address)).password:
        raise KgVerifyError(
            "Give the address as bolt://[USER@]HOST[:PORT][/DATABASE], and the password in NEO4J_PASSWORD."
        )
    place = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    login = unquote(parts.username or os.environ.get("NEO4J_USERNAME", "neo4j")), os.environ.get("NEO4J_PASSWORD", "")
    try:
        with (
            neo4j.GraphDatabase.driver(
                place, auth=login, telemetry_disabled=True, notifications_min_severity="OFF"
            ) as driver,
            driver.session(database=unquote(parts.path.strip("/")) or None) as opened,
        ):
            yield opened
    except neo4j.exceptions.AuthError as error:
        raise KgVerifyError(
            f"{place} refuses the user {login[0]}. The password is read from NEO4J_PASSWORD."
        ) from error
    except (neo4j.exceptions.Neo4jError, neo4j.exceptions.DriverError, ValueError) as error:
        raise KgVerifyError(f"The database at {place} failed: {str(error).partition(chr(10))[0]}") from error
