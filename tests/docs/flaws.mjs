// Flaws to plant in the pages. The test fails unless it finds each, so that no check can pass by doing nothing.

/** The check, the page, some of its text, what replaces that, and a part of the fault if that is not the replacement. */
export const FLAWS = [
  ["rust", "docs/wind.md", "with_gusts", "with_gales"],
  ["c", "docs/c-api.md", '"Walk"', '"Stroll"'],
  ["c", "docs/cooking.md", "steps.drop_t_pose", "steps.drop_a_pose", "drop_a_pose"],
  ["cpp", "docs/c-api.md", "&actors[0].base", "&actors[0].health", "cannot convert"],
  ["csharp", "docs/unity.md", "graph.SetFloat", "graph.SetReal", "SetReal"],
  ["glsl", "docs/gpu.md", "v = sinew_skin_linear", "v = sinew_skin_straight", "sinew_skin_straight"],
  ["cmake", "docs/integration.md", "PRIVATE Sinew::static", "PRIVATE Sinew::archive", "Sinew::archive"],
  ["gdscript", "docs/godot.md", "Sinew.set_goal_velocity", "Sinew.set_goal_speed", "set_goal_speed"],
  ["json", "docs/chains.md", '"max_deg"', '"limit_deg"'],
  ["json", "docs/ik.md", '"root": "neck"', '"root": "nape"', "nape"],
  ["json", "docs/viewer.md", '"caption"', '"subtitle"'],
  ["csv", "docs/cooking.md", "40,131,110", "40,131,soon", "soon"],
  ["sh", "docs/navmesh.md", "-o level.sinew", "--to level.sinew", "--to"],
  ["sh", "docs/determinism.md", "--test scenes", "--test scenery", "scenery"],
  ["text", "docs/c-api.md", "a clip is needed", "a clip is wanted"],
  ["prose", "docs/fur.md", "(clips.md#curves)", "(clips.md#bends)", "#bends"],
  ["prose", "docs/fur.md", "(wind.md)", "(gale.md)", "gale.md"],
  ["prose", "docs/fur.md", "sinew_fur_get_info", "sinew_fur_get_facts"],
  ["prose", "docs/fur.md", "`weak_wind`", "`faint_wind`", "faint_wind"],
  ["prose", "docs/scenes.md", "tests/scenes/", "tests/stages/"],
  ["rust", "docs/json.md", "## Units", "```rust\nlet a = 1;\n```\n## Units", "has no check"],
  ["json", "docs/json.md", "## Units", "```json\n{}\n```\n## Units", "has no check"],
  ["languages", "docs/json.md", "## Units", "```lua\nprint(1)\n```\n## Units", "has no check"],
];
