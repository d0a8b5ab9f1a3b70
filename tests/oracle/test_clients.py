"""The clients that people use, unmodified, against our server on loopback."""

from urllib.error import HTTPError

import pytest
from azure.ai.translation.text import TextTranslationClient
from azure.core.credentials import AzureKeyCredential
from azure.core.exceptions import ClientAuthenticationError, HttpResponseError
from deep_translator import LibreTranslator
from deep_translator.exceptions import AuthorizationException
from libretranslatepy import LibreTranslateAPI

from peers.serving import serving
from peers.workspace import dragoman, news, published

KEY = "a key"
HOUSE = "The house is wonderful."


@pytest.fixture(scope="module")
def model():
    return published("google-t5/t5-small")


@pytest.fixture(scope="module", params=[None, KEY])
def key(request):
    return request.param


@pytest.fixture(scope="module")
def url(model, key):
    access = {"api_key": key} if key else {}
    with (
        pytest.MonkeyPatch.context() as patch,
        serving(access | {"models": [{"model": model, "preload": True}]}) as server,
    ):
        patch.setenv("no_proxy", "127.0.0.1")
        yield server.url


@pytest.fixture(scope="module")
def pairs(model):
    lines = [*news("eng", 12), "Fish & chips cost 5 + 2 = 7 €, or 100% more.", " ".join(news("eng", 30))]
    return dict(
        zip(lines, dragoman("translate", "-m", model, "--to=de", "--lines", lines=lines), strict=True)
    )


def test_libretranslatepy(url, key, pairs):
    client = LibreTranslateAPI(url, key)
    assert {line: client.translate(line, "en", "de") for line in pairs} == pairs
    assert client.translate(HOUSE, "auto", "de") == "Das Haus ist wunderbar."
    assert client.detect(news("fra")[1])[0]["language"] == "fr"
    assert sorted(client.languages()[0]["targets"]) == ["de", "fr", "ro"]
    with pytest.raises(HTTPError, match="400"):
        client.translate(HOUSE, "en", "ja")


def test_deep_translator(url, key, pairs):
    client = LibreTranslator("en", "de", api_key=key or "any", custom_url=url)
    assert client.translate_batch(list(pairs)) == list(pairs.values())
    if key:
        with pytest.raises(AuthorizationException):
            LibreTranslator("en", "de", api_key="wrong", custom_url=url).translate(HOUSE)


def test_azure(url, key, pairs):
    client = TextTranslationClient(endpoint=url, credential=AzureKeyCredential(key or "any"))
    items = client.translate(body=list(pairs), from_language="en", to_language=["de"])
    assert [item.translations[0].text for item in items] == list(pairs.values())
    (item,) = client.translate(
        body=["The <b>house</b> is wonderful."], to_language=["de", "fr"], text_type="Html"
    )
    assert item.detected_language.language == "en"
    assert [each.to for each in item.translations] == ["de", "fr"]
    assert item.translations[0].text == "Das <b>Haus</b> ist wunderbar."
    assert "<b>maison</b>" in item.translations[1].text
    assert client.get_supported_languages().translation["fr"].native_name == "français"
    with pytest.raises(HttpResponseError, match="English into Japanese") as refusal:
        client.translate(body=[HOUSE], from_language="en", to_language=["ja"])
    assert refusal.value.error.code == 400000
    if key:
        with pytest.raises(ClientAuthenticationError):
            TextTranslationClient(endpoint=url).translate(body=[HOUSE], to_language=["de"])
