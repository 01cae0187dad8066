"""Cross-signing the bot's device, which nio cannot: clients may shun a device that is not signed.

The identity is made from the adapter's secret, so a new device of a restored host has the old one.
"""

import hmac
import json
from base64 import b64encode

from nacl.signing import SigningKey

from dixit_adapters.matrix.homeserver import Homeserver, Json, MatrixError

_UPLOAD = "/keys/device_signing/upload"


class Identity:
    def __init__(self, server: Homeserver, secret: str) -> None:
        self._server, self._me = server, server.me
        self._master, self._signer = (
            SigningKey(hmac.digest(secret.encode(), f"matrix {use} key".encode(), "sha256"))
            for use in ("master", "self-signing")
        )

    async def sign_device(self) -> bool:
        """False if the account has another identity, as after a login with an app."""
        server = self._server
        await server.tend_keys()
        known = await server.keys_of(self._me)
        master = known.get("master_keys", {}).get(self._me)
        if master is None:
            await server.post(_UPLOAD, self._keys())
        elif _name(self._master) not in master["keys"]:
            return False
        device = known["device_keys"][self._me][server.nio.device_id]
        if _name(self._signer) not in device["signatures"][self._me]:
            signed = {self._me: {server.nio.device_id: self._signed(device, self._signer)}}
            if (await server.post("/keys/signatures/upload", signed)).get("failures"):
                raise MatrixError("The homeserver did not take the device's signature.", 400)
        return True

    async def replace_another(self, password: str | None) -> None:
        """Where a homeserver wants this approved on a page instead, its refusal has the address."""
        try:
            await self._server.post(_UPLOAD, self._keys())
        except MatrixError as error:
            flows = [flow["stages"] for flow in error.body.get("flows", ())]
            if ["m.login.password"] not in flows or not password:
                raise
            proof = {
                "type": "m.login.password",
                "identifier": {"type": "m.id.user", "user": self._me},
                "password": password,
                "session": error.body.get("session"),
            }
            await self._server.post(_UPLOAD, self._keys() | {"auth": proof})

    def _keys(self) -> Json:
        def described(key: SigningKey, use: str) -> Json:
            return {"user_id": self._me, "usage": [use], "keys": {_name(key): _public(key)}}

        signer = self._signed(described(self._signer, "self_signing"), self._master)
        return {"master_key": described(self._master, "master"), "self_signing_key": signer}

    def _signed(self, what: Json, key: SigningKey) -> Json:
        bare = {name: what[name] for name in what if name not in ("signatures", "unsigned")}
        canonical = json.dumps(bare, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
        signature = _base64(key.sign(canonical.encode()).signature)
        return bare | {"signatures": {self._me: {_name(key): signature}}}


def _name(key: SigningKey) -> str:
    return f"ed25519:{_public(key)}"


def _public(key: SigningKey) -> str:
    return _base64(bytes(key.verify_key))


def _base64(data: bytes) -> str:
    return b64encode(data).decode().rstrip("=")
