import re
import sys

from tests.deploy.helper import DEPLOY, run_tool
from tldrbot.errors import SettingsError
from tldrbot.forums.registry import LOGINS
from tldrbot.settings.operator import load_operator_settings

UNIT = DEPLOY / "tldrbot.service"


def option(name):
    return re.search(rf"^{name}=(.*)", UNIT.read_text(), re.MULTILINE)[1]


def test_the_daemon_says_that_it_is_ready_alive_and_stopping(demo):
    heard = (demo.notifications.recv(100) for _ in range(30))
    assert [next(heard) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
    demo.process.terminate()
    assert b"STOPPING=1" in heard
    assert demo.process.wait(int(option("TimeoutStopSec"))) == 0


def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    # It insists that the program exists.
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace("/opt/tldrbot/bin/tldrbot", sys.executable))
    assert UNIT.name not in run_tool("systemd-analyze", "verify", unit)


def test_the_units_exposure_stays_low():
    # In tenths: 1.5 on systemd's scale of 0 to 10.
    report = run_tool("systemd-analyze", "security", "--offline=true", "--threshold=15", UNIT)
    assert "Overall exposure level" in report


def test_neither_wrong_settings_nor_a_refused_login_restart_for_ever():
    assert option("RestartPreventExitStatus") == str(SettingsError.exit_status)
    slowest_try = sum(int(option(name)) for name in ("TimeoutStartSec", "RestartSec"))
    interval = int(option("StartLimitIntervalSec").removesuffix("h")) * 3600
    assert int(option("StartLimitBurst")) * slowest_try < interval


def test_the_admin_script_runs_commands_as_the_service_does():
    script = (DEPLOY / "tldrbot-admin").read_text()
    program, _, _, config = option("ExecStart").split()
    for line in (
        f". {option('EnvironmentFile')}",
        option("Environment"),
        f"TLDRBOT_CONFIG={config}",
        f'exec runuser -u {option("User")} -- {program} "$@"',
    ):
        assert line in script.splitlines()


def test_each_example_secret_is_a_setting():
    names = re.findall(r"^(\w+)=''$", (DEPLOY / "secrets.env.example").read_text(), re.MULTILINE)
    rest = {
        "TLDRBOT_LEMMY__URL": "https://lemmy.example",
        "TLDRBOT_LEMMY__USERNAME": "bot",
        "TLDRBOT_REDDIT__CLIENT_ID": "id",
    }
    settings = load_operator_settings(
        None, {**rest, **dict.fromkeys(names, "secret")}, forums=LOGINS
    )
    assert repr(settings).count("SecretStr") == len(names) == 6
