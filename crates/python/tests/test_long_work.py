"""Progress, interruption, threads and forks. Work that is not stopped here would run for minutes."""

import concurrent.futures
import io
import os
import signal
import subprocess
import sys
import threading

import pytest
import tqdm

import knights

ENDLESS = {"board": "7x7", "engine": "dfs", "max_hours": 1e6, "threads": 1}


class Enough(Exception):
    pass


def test_ctrl_c_from_another_thread_stops_the_work(request):
    # A shell starts its background jobs with this signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    # The timer can only fire if the GIL is free.
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        knights.count(**ENDLESS)
    assert knights.count("5x5").count == 1728


def test_an_exception_in_the_callback_stops_the_work():
    def progress(done):
        assert threading.current_thread() is threading.main_thread()
        raise Enough(done)

    with pytest.raises(Enough) as stopped:
        knights.estimate("8x8", seconds=600, threads=1, progress=progress)
    assert 0 < stopped.value.args[0] < 1


@pytest.mark.parametrize("total", [None, 1000])
def test_a_tqdm_bar_is_filled(total):
    with tqdm.tqdm(total=total, file=io.StringIO()) as bar:
        knights.count("6x6", progress=bar)
        assert bar.n == bar.total == (total or 100)


def test_a_checkpoint_is_resumed(tmp_path):
    first, again = (knights.count("6x6", closed=True, checkpoint=tmp_path) for _ in range(2))
    assert (first.receipt.resumed, again.receipt.resumed, again.count) == (False, True, 9862)


def test_waiting_iterators_hold_up_nothing():
    waiting = [knights.tours("8x8"), knights.table(rows=3, columns=range(1, 300), threads=1)]
    assert all(next(it) is not None for it in waiting)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert {it.count for it in pool.map(knights.count, ["5x5"] * 8)} == {1728}


def run(script):
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )


def test_the_interpreter_ends_with_work_under_way():
    done = run(
        "import knights, sys; it = knights.tours(8); next(it); print('networkx' in sys.modules)"
    )
    assert (done.stdout, done.stderr) == ("False\n", "")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_process_can_count():
    script = """
import knights, multiprocessing
knights.count("5x5")
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(knights.count, ["5x5"]).count)
"""
    assert run(script).stdout == "1728\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_process_never_waits_for_an_inherited_iterator(tmp_path):
    script = f"""
import knights, os, signal
rows = knights.table(rows=3, columns=range(1, 600), mod=7, checkpoint={str(tmp_path)!r})
tours = knights.tours(8)
next(rows), next(tours)
if os.fork() == 0:
    signal.alarm(60)
    rows.close()
    try:
        next(tours)
    except RuntimeError:
        os._exit(0)
    os._exit(1)
print(os.wait()[1], len(list(rows)))
"""
    assert run(script).stdout == "0 598\n"


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_small_budget_holds_with_the_default_allocator():
    script = """
import re, knights
def kib(name):
    return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
before = kib("VmRSS")
report = knights.count("8x8", closed=True, memory="100MiB", threads=4)
print(report.count, report.receipt.slices, kib("VmHWM") - before)
"""
    plain = {name: value for name, value in os.environ.items() if not name.startswith("MALLOC")}
    printed = subprocess.check_output([sys.executable, "-c", script], env=plain)
    count, slices, kib = map(int, printed.split())
    assert count == 13267364410532
    assert slices > 1
    assert kib <= 100 << 10
