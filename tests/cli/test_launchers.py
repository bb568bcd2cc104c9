import subprocess

import pytest

# What each launcher puts into the environment of the first of its four ranks.
LAUNCHES = [
    ("Open MPI", {"OMPI_COMM_WORLD_SIZE": "4", "PMIX_RANK": "0"}),
    ("Open MPI", {"OMPI_COMM_WORLD_SIZE": "4", "PMIX_RANK": "0", "SLURM_STEP_NUM_TASKS": "1"}),
    ("srun", {"SLURM_STEP_NUM_TASKS": "4"}),  # --mpi=none
    ("srun", {"SLURM_STEP_NUM_TASKS": "4", "PMIX_RANK": "0"}),  # --mpi=pmix
]


@pytest.mark.parametrize(("launcher", "variables"), LAUNCHES)
def test_a_launcher_that_does_not_suit_is_told_which_do(root, tmp_path, launcher, variables):
    command = [root / "build/genz", "study", "smoke", "--out", tmp_path / "out"]
    result = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert result.returncode == 2
    assert f"{launcher} started 4 ranks" in result.stderr
    assert f"{root}/.env/bin/mpiexec, or under Slurm with 'srun --mpi=pmi2'" in result.stderr
    assert not (tmp_path / "out").exists()
