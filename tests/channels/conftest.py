import pytest

from tests.channels.harness import Bot
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram


@pytest.fixture(params=[FakeSlack, FakeTelegram], ids=["slack", "telegram"])
def fake(request):
    with request.param() as fake:
        yield fake


@pytest.fixture
def bot(fake):
    with Bot(fake) as bot:
        fake.wait_until_listening(20)
        yield bot


@pytest.fixture
def ana(fake):
    return fake.person("Ana Ruiz")


@pytest.fixture
def site(fake):
    return fake.group("Site")
