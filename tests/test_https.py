"""HTTPS, against a local server with a throw-away certificate."""

import json
import ssl

import pytest
import trustme
from web_support import item, page, rss


@pytest.mark.parametrize(
    ("trusted", "name", "status"),
    [(True, "127.0.0.1", 0), (False, "127.0.0.1", 1), (True, "other.example", 1)],
)
def test_a_certificate_must_be_trusted_and_name_the_host(cli, serve, tmp_path, trusted, name, status):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name).configure_cert(context)
    (authority if trusted else trustme.CA()).cert_pem.write_to_path(str(bundle := tmp_path / "ca.pem"))
    site = serve({"/feed": rss(item("/a", "Harbour bridge reopens")), "/a": page()}, ssl=context)
    added = cli("add", f"{site.url}/feed", "--delay", 0, status=status, SSL_CERT_FILE=str(bundle))
    if status:
        assert "its certificate was refused" in added.stderr
        assert site.log == []
        return
    cli("watch", "--once", "--delay", 0, SSL_CERT_FILE=str(bundle))
    article = json.loads(cli("export", "articles").stdout)
    assert article["url"] == f"https://127.0.0.1:{site.port}/a"
    assert "eleven months" in article["text"]
