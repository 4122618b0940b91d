import multiprocessing
import os
import signal
import time

from chalkproof.workers import MEMORY_BYTES, Lost, Task, run_jobs, run_tasks


def spin():
    while True:
        pass


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def nap():
    time.sleep(0.15)
    return os.getpid()


def fine(number):
    return Task(abs, (-number,), 5)


def test_a_task_that_hangs_dies_raises_or_swells_costs_only_itself():
    bad = [Task(spin, (), 0.05), Task(die, (), 5), Task(divmod, (1, 0), 5)]
    bad.append(Task(bytearray, (2 * MEMORY_BYTES,), 5))
    results = run_tasks([task for number, fault in enumerate(bad) for task in (fault, fine(number))], 2)
    assert results[1::2] == [0, 1, 2, 3]
    for lost, cause in zip(
        results[::2], ["in time", "was ended", "ZeroDivisionError", "memory"], strict=True
    ):
        assert cause in lost.reason


def test_waiting_for_the_processor_does_not_count_against_the_limit():
    assert not isinstance(run_tasks([Task(nap, (), 0.05)])[0], Lost)


def test_a_job_is_sent_each_batch_in_order_and_goes_on_after_a_loss():
    def job():
        first = yield [fine(3), Task(die, (), 5), fine(1)]
        assert (yield []) == []
        return first[::2] + (yield [fine(7)])

    assert sorted(run_jobs([job(), job()], 2)) == [(0, [3, 1, 7]), (1, [3, 1, 7])]


def test_one_long_job_is_shared_between_workers():
    def job():
        return (yield [Task(nap, (), 5)] * 4)

    [(_, processes)] = run_jobs([job()], 2)
    assert len(set(processes)) == 2


def test_leaving_early_leaves_no_process():
    def job(task):
        return (yield [task])

    before = multiprocessing.active_children()
    results = run_jobs([job(fine(1)), job(Task(spin, (), 30))], 2)
    assert next(results) == (0, [1])
    results.close()
    assert multiprocessing.active_children() == before


LOADED_BY = []


def load_slowly():
    if not LOADED_BY:
        end = time.process_time() + 0.2
        while time.process_time() < end:
            pass
        LOADED_BY.append(os.getpid())


def loaded_by():
    return LOADED_BY[0]


def test_a_setup_has_its_own_time_and_is_inherited_after_a_loss():
    def job():
        calls = (loaded_by, spin, loaded_by, spin, loaded_by)
        return (yield [Task(call, (), 0.05, Task(load_slowly, (), 5)) for call in calls])

    [(_, results)] = run_jobs([job()], 1)
    assert [isinstance(result, Lost) for result in results] == [False, True, False, True, False]
    assert results[2] == results[4] == os.getpid() != results[0]
