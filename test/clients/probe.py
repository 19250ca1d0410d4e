"""Makes one call of the Python client, and prints what it gave. probe.rs does the same in Rust."""

import dataclasses
import json
import os
import sys

import returnslip

name, *words = sys.argv[1:]
timeout = float(os.environ.get("PROBE_TIMEOUT", "120"))
calls = {
    "run": lambda objective, *allow: returnslip.run(objective, allow=allow, timeout=timeout),
    "validate": lambda patch, *tests: returnslip.validate(patch, allow_test_changes=tests or False),
    "begin": lambda brief: returnslip.begin(brief=json.loads(brief)),
    "check": lambda text, dispatch: returnslip.check(text, dispatch=dispatch),
    "submit": lambda request: returnslip.submit_job(json.loads(request)),
    "wait": returnslip.wait_job,
    "list": returnslip.list_jobs,
    "cancel": returnslip.cancel_job,
    "apply": returnslip.apply_job,
}
try:
    print(json.dumps(calls[name](*words), default=dataclasses.asdict))
except returnslip.ReturnslipError as error:
    print(json.dumps({"code": error.code, "message": str(error)}))
