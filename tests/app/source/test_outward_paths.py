from pathlib import PurePath

import pytest

from veridelta.app.source.outward_paths import OutwardPaths


@pytest.mark.parametrize(
    ("test", "may_reach"),
    [
        ('home, _ := os.UserHomeDir()\nread(filepath.Join(home, "current", "testdata"))', True),
        ('filepath.Join(os.Getenv("WORKSPACE"), "shop")', True),
        ('Path::new("/srv").join("acme").join("shop")', True),
        ('Paths.get(System.getProperty("user.home"), "shop")', True),
        ('cat "$WORKSPACE"/shop/$name', True),
        ('if os.Getenv("UPDATE") != "" {\n\twrite("testdata/tax.txt")\n}', False),
        ('import "example.org/acme/shop/cart"\nvar page = "https://example.org/acme/shop"', False),
        ('cat "$BATS_TEST_DIRNAME/testdata/tax.txt"', False),
        ('t.Setenv("HOME", dir)' + "\n" * 9 + 'read("testdata/tax.txt")', False),
    ],
)
def test_which_tests_may_build_a_path_into_the_checkout(test, may_reach):
    assert OutwardPaths([test], PurePath("/srv/acme/shop")).may_reach_the_checkout("testdata/tax.txt") == may_reach
