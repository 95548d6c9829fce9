"""Side outputs."""

from flinklint.frontend.pyflink.api import ApiObject, changing
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.pipeline import Pipeline
from flinklint.frontend.pyflink.refusals import reject
from flinklint.frontend.pyflink.types import declared, differ, spelled
from flinklint.generator.transformations import PhysicalTransformation, SideOutputTransformation
from flinklint.provenance.unknown import Unknown


class OutputTag(ApiObject):
    def __init__(self, tag_id: object, type_info: object = None) -> None:
        if tag_id is None or tag_id == "":
            reject("An `OutputTag` needs an ID that is not empty.", kind="ValueError")
        self.tag_id = tag_id if isinstance(tag_id, Unknown) else str(tag_id)
        self.type_info = declared(type_info)


def side_output(pipeline: Pipeline, operator: PhysicalTransformation, tag: object) -> Flow:
    origin = changing(tag)
    if not isinstance(tag, OutputTag):
        unknown = tag if isinstance(tag, Unknown) else Unknown("an output tag", origin.place)
        tag = OutputTag(unknown, unknown)
    earlier = pipeline.side_output_types.setdefault((operator, tag.tag_id), tag.type_info)
    if differ(earlier, tag.type_info):
        reject(
            f"The side output `{tag.tag_id}` is read as {spelled(earlier)} "
            f"and as {spelled(tag.type_info)}.",
            "Use one `OutputTag` for it.",
        )
    output = SideOutputTransformation(operator, tag.tag_id, origin)
    return Flow(pipeline, output, tag.type_info).hidden("Map", origin, tag.type_info)
