from honcho import Honcho, Peer, Session
from honcho.api_types import MessageCreateParams

W = "/v3/workspaces/{ws}"


def connect(url, key):
    return lambda workspace: Honcho(base_url=url, api_key=key, workspace_id=workspace)


def add_messages(honcho, r):
    messages = [MessageCreateParams(**message) for message in r.body["messages"]]
    return Session(r.id, honcho(r.ws)).add_messages(messages)


def query_conclusions(honcho, r):
    peer = Peer(r.body["filters"]["observer_id"], honcho(r.ws))
    return peer.conclusions.query(r.body["query"], top_k=r.body["top_k"])


CALLS = {
    "POST /v3/workspaces": lambda honcho, r: honcho(r.body["id"]).get_metadata(),
    f"POST {W}/sessions": lambda honcho, r: honcho(r.ws).session(
        r.body["id"], peers=list(r.body["peers"]), configuration=r.body.get("configuration")
    ),
    f"POST {W}/sessions/{{id}}/messages": add_messages,
    f"GET {W}/queue/status": lambda honcho, r: honcho(r.ws).queue_status(
        session=r.query.get("session_id")
    ),
    f"POST {W}/schedule_dream": lambda honcho, r: honcho(r.ws).schedule_dream(r.body["observer"]),
    f"POST {W}/conclusions/query": query_conclusions,
    f"POST {W}/conclusions/list": lambda honcho, r: honcho(r.ws).conclusions.list(
        **r.query, **r.body
    ),
    f"POST {W}/search": lambda honcho, r: honcho(r.ws).search(**r.body),
    f"POST {W}/chat": lambda honcho, r: honcho(r.ws).chat(**r.body),
    f"POST {W}/peers/{{id}}/chat": lambda honcho, r: Peer(r.id, honcho(r.ws)).chat(**r.body),
    f"DELETE {W}/sessions/{{id}}": lambda honcho, r: Session(r.id, honcho(r.ws)).delete(),
    f"DELETE {W}": lambda honcho, r: honcho(r.ws).delete_workspace(r.ws),
}
