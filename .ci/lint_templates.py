"""Runs cfn-lint on every template, as written and as the SAM transform leaves it.

A misspelt IAM action in a SAM template is caught only after the transform.
"""

import json
import os
import pathlib
import subprocess
import sys
import tempfile

os.environ.update(
    AWS_DEFAULT_REGION="us-east-1",
    AWS_ENDPOINT_URL="http://127.0.0.1:1",
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="dummy",
    AWS_SECRET_ACCESS_KEY="dummy",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
)
os.environ.pop("AWS_PROFILE", None)

from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse


def translate(source):
    """Returns what CloudFormation deploys after "sam package" and the transform."""
    packaged = yaml_parse(source.replace("CodeUri: .", "CodeUri: s3://bucket/function.zip"))
    return json.dumps(Translator({}, Parser()).translate(packaged, {}), indent=2)


def main():
    here = pathlib.Path()
    templates = [here / "template.yaml", here / "stackset.yaml", *here.glob("internal/provider/*.yaml"), *here.glob("examples/*/template.yaml")]
    with tempfile.TemporaryDirectory() as scratch:
        for path in list(templates):
            if "AWS::Serverless" in (source := path.read_text()):
                templates.append(pathlib.Path(scratch, "-".join(path.parts) + ".json"))
                templates[-1].write_text(translate(source))
        print("cfn-lint:", len(templates), "templates")
        # This is the cfn-lint command, whose launcher is broken in conda-forge's build.
        cfn_lint = [sys.executable, "-c", "from cfnlint.runner import main; main()"]
        return subprocess.run([*cfn_lint, *templates], check=False).returncode


sys.exit(main())
