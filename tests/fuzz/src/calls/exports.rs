//! Every function of the header, by how many arguments it takes, with a way to call it on plain words.

use super::super::abi::{
    assets::*, authoring::*, basics::*, clips::*, cloth::*, colliders::*, cooking::*, details::*, flocks::*, frames::*,
    fur::*, gaits::*, goals::*, graphs::*, heads::*, host_physics::*, ik::*, interactions::*, layers::*, loading::*,
    matching::*, memory::*, meshes::*, mind_reports::*, minds::*, navmeshes::*, objects::*, poses::*, ragdolls::*,
    readback::*, recording::*, rejections::*, rendering::*, reports::*, retargeting::*, scene_queries::*, skeletons::*,
    snapshots::*, wind::*, worlds::*,
};

/// A name, and a call that returns its status.
pub struct Export(pub &'static str, unsafe fn(&[u64]) -> i32);

/// Calls an export. Each word's low bytes are an argument.
pub unsafe fn call(name: &str, words: &[u64]) -> i32 {
    // SAFETY: the caller vouches for the pointers among the words.
    unsafe { EXPORTS.iter().find(|export| export.0 == name).unwrap().1(words) }
}

/// Every argument is a number, a handle or a pointer, and so is valid for any bits.
unsafe fn argument<T>(word: u64) -> T {
    // SAFETY: as above. It panics if `T` is larger than the word.
    unsafe { std::mem::transmute_copy(&word) }
}

/// The calls that cannot fail return something else.
fn status(result: impl std::any::Any) -> i32 {
    (&result as &dyn std::any::Any).downcast_ref().copied().unwrap_or(SINEW_OK)
}

macro_rules! exports {
    ($($places:tt: $($name:ident)*;)*) => { &[$($(exports!($name $places),)*)*] };
    ($name:ident [$($place:literal)*]) => {
        // SAFETY: `call` was promised valid pointers.
        Export(stringify!($name), |_words| unsafe { status($name($(argument(_words[$place])),*)) })
    };
}

#[allow(unused_unsafe, reason = "some exports take no pointer")]
pub const EXPORTS: &[Export] = exports! {
    []:
        sinew_error_get_message sinew_version_get;
    [0]:
        sinew_asset_release sinew_phase_end sinew_recording_end sinew_version_check sinew_world_destroy;
    [0 1]:
        sinew_asset_get_hash sinew_clip_create sinew_clip_desc_init sinew_cloth_create_mesh sinew_cook_desc_init
        sinew_deform_desc_init sinew_file_load sinew_fit_desc_init sinew_frame_begin sinew_layer_init
        sinew_load_desc_init sinew_lure_desc_init sinew_mask_create sinew_mask_desc_init sinew_memory_get_info
        sinew_mesh_create sinew_mesh_desc_init sinew_motion_query_desc_init sinew_name_hash sinew_navmesh_bake
        sinew_navmesh_desc_init sinew_object_cancel_interaction sinew_object_destroy sinew_object_detach
        sinew_object_release_catch sinew_order_desc_init sinew_package_desc_init sinew_package_save sinew_play_desc_init
        sinew_ragdoll_part_desc_init sinew_recording_begin sinew_recording_capture sinew_recording_desc_init
        sinew_recording_save sinew_shape_create sinew_shape_desc_init sinew_skeleton_create sinew_skeleton_desc_init
        sinew_wind_desc_init sinew_wind_source_desc_init sinew_world_create sinew_world_desc_init
        sinew_world_get_state_hash sinew_world_remove_solid sinew_world_remove_wind_source sinew_world_set_wind
        sinew_world_shift_origin;
    [0 1 2]:
        sinew_clip_get_info sinew_file_get_info sinew_fur_get_info sinew_gait_space_get_info sinew_memory_set_allocator
        sinew_mesh_get_info sinew_motion_database_get_tag sinew_motion_database_search sinew_object_add_component
        sinew_object_attach_to_skeleton sinew_object_borrow_colliders sinew_object_clear_curve
        sinew_object_get_detail_level sinew_object_get_motion_frame sinew_object_order sinew_object_play
        sinew_object_remove_component sinew_object_set_collider_priority sinew_object_set_lure sinew_object_set_paused
        sinew_object_set_ragdoll_behavior sinew_object_set_ragdoll_physics sinew_object_set_root_motion_applied
        sinew_object_set_time_scale sinew_object_teleport sinew_object_veto_interaction sinew_phase_begin
        sinew_phase_run_ranges sinew_recording_add_note sinew_recording_add_scenery sinew_retargeter_get_info
        sinew_skeleton_find_joint sinew_skeleton_get_info sinew_world_fit_detail sinew_world_get_info
        sinew_world_move_solid sinew_world_restore sinew_world_set_wind_source;
    [0 1 2 3]:
        sinew_asset_find sinew_clip_sample_curve sinew_colliders_fit sinew_creature_rig_get_clip_velocity
        sinew_creature_rig_propose sinew_flock_set_goal sinew_graph_get_clip_velocity sinew_object_attach_to_base
        sinew_object_create sinew_object_deform sinew_object_get_catch_info sinew_object_get_foot_contact
        sinew_object_get_ik_target sinew_object_get_info sinew_object_get_parameter sinew_object_get_state_weight
        sinew_object_set_interaction_value sinew_object_set_navmesh sinew_object_set_query_filter
        sinew_object_set_ragdoll_part sinew_object_set_vertex_tween sinew_object_stop sinew_objects_set_catch_targets
        sinew_objects_set_ik_targets sinew_objects_set_importances sinew_objects_set_look_targets
        sinew_objects_set_parameters sinew_objects_update_layers sinew_package_write sinew_phase_run
        sinew_ragdoll_get_json sinew_recording_add_object sinew_recording_write sinew_world_answer_scene_queries
        sinew_world_snapshot sinew_world_step;
    [0 1 2 3 4]:
        sinew_clip_cook sinew_clip_retarget sinew_flock_remove_agents sinew_flock_set_agents sinew_flock_set_obstacles
        sinew_flock_set_threats sinew_fur_get_feather_roots sinew_gait_space_get_axes sinew_graph_get_name
        sinew_motion_database_find_frame sinew_motion_database_get_coverage sinew_object_attach_to_joint
        sinew_object_get_playing sinew_object_push_ragdoll sinew_object_seek sinew_object_set_ik_obstacles
        sinew_object_set_interaction_requests sinew_object_set_interaction_tags sinew_object_set_layers
        sinew_object_set_ragdoll_bodies sinew_retargeter_get_map sinew_world_get_events sinew_world_get_objects
        sinew_world_get_scene_queries sinew_world_get_timings sinew_world_get_warnings sinew_world_set_locators
        sinew_world_set_solid;
    [0 1 2 3 4 5]:
        sinew_asset_get_text sinew_assets_list sinew_flock_get_agents sinew_model_list_meshes
        sinew_motion_database_get_features sinew_object_get_action_choices sinew_object_get_colliders
        sinew_object_get_components sinew_object_get_decisions sinew_object_get_interaction_members
        sinew_object_get_interaction_rejections sinew_object_get_interest_levels sinew_object_get_layers
        sinew_object_get_planned_curves sinew_object_get_ragdoll_bodies sinew_object_get_ragdoll_description
        sinew_object_set_pose sinew_objects_correct_root_motions sinew_objects_get_bases sinew_objects_get_bounds
        sinew_objects_get_interaction_statuses sinew_objects_get_mind_statuses sinew_objects_get_ragdoll_states
        sinew_objects_get_root_motions sinew_objects_set_bases sinew_world_cast sinew_world_replace_assets
        sinew_world_sample_wind;
    [0 1 2 3 4 5 6]:
        sinew_clip_sample_pose sinew_object_drive_ragdoll sinew_objects_get_vertex_tweens sinew_objects_locate_joint
        sinew_objects_set_goals sinew_objects_snapshot sinew_world_force_interaction;
    [0 1 2 3 4 5 6 7]:
        sinew_asset_get_array sinew_interactions_get_coverage sinew_objects_get_curves sinew_objects_get_model_matrices
        sinew_objects_get_poses sinew_objects_set_curves;
    [0 1 2 3 4 5 6 7 8]:
        sinew_cloth_create_painted sinew_objects_get_debug_lines sinew_objects_get_dual_quaternions
        sinew_objects_get_feathers sinew_objects_get_morph_weights sinew_objects_get_palettes
        sinew_objects_get_shell_offsets;
};
