"""The dashboard's every use of Streamlit's private names. Try each of them when Streamlit is upgraded."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from starlette.datastructures import MutableHeaders
from streamlit import __version__, config, file_util, net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile as UploadedFile

from cutline.metrics import InputError

TESTED_WITH = "1.69"


def require_tested_streamlit() -> None:
    if not __version__.startswith(f"{TESTED_WITH}."):
        raise InputError(
            f"The dashboard needs Streamlit {TESTED_WITH}, and this is {__version__}. evaluate() and panel() work as "
            f'they are. For the dashboard: pip install "streamlit=={TESTED_WITH}.*"'
        )


def release_uploads(uploads: Iterable[UploadedFile]) -> None:
    """Streamlit would hold each one until the tab closes."""
    if context := get_script_run_ctx():
        for upload in uploads:
            context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]


def pass_xsrf_check(headers: MutableHeaders) -> None:
    """For a request that is known not to be forged. Streamlit's check needs a cookie, which does not always arrive."""
    from streamlit.web.server.starlette.starlette_app_utils import generate_xsrf_token_string
    from streamlit.web.server.starlette.starlette_server_config import XSRF_COOKIE_NAME

    headers["x-xsrftoken"] = token = generate_xsrf_token_string()
    headers["cookie"] = "; ".join([*headers.getlist("cookie"), f"{XSRF_COOKIE_NAME}={token}"])


def stop_outside_look_ups() -> None:
    """Streamlit asks outside hosts for this machine's address when it listens on every interface, or meets a foreign
    origin. It has no option to stop that.
    """
    net_util.get_external_ip = net_util.get_internal_ip = cache(lambda: None)


def read_config_only_from(folder: Path) -> None:
    """Streamlit would also take the settings of whatever project the working folder belongs to."""
    config.get_config_files = lambda file_name: [str(folder / file_name)]


def static_folder() -> Path:
    return Path(file_util.get_static_dir())
