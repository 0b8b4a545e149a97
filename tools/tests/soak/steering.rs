//! What sets the systems to work: goals, pushes, throws, orders and wind.

use sinew::glam::Vec3;
use sinew::{
    Agent, AssetType, Clip, Goal, IkTarget, InteractionRequest, Layer, Lure, Order, Projectile, RagdollBehavior, Wind,
    WindSource,
};

use crate::game::Deed;

pub const DEEDS: &[Deed] = &[
    Deed("set layers", 10, |game, object| {
        let clip = game.any_asset(|asset| asset.kind() == Clip::KIND).downcast()?;
        game.world.set_layers(object, &[Layer::new(&clip).with_speed(game.random.between(-1.0, 2.0))])
    }),
    Deed("play a clip", 10, |game, object| {
        let clip = game.any_asset(|asset| asset.kind() == Clip::KIND).downcast::<Clip>()?;
        game.world.cross_fade(object, &clip, game.random.between(0.0, 0.5))
    }),
    Deed("set a parameter", 20, |game, object| {
        game.world.set_parameter(object, "speed", game.random.between(0.0, 3.0))
    }),
    Deed("set a goal", 30, |game, object| {
        let goal = Goal::Velocity { velocity: game.any_vector(4.0), facing: game.any_vector(1.0) };
        game.world.set_goal(object, &goal)
    }),
    Deed("set an IK target", 40, |game, object| {
        let name = game.pick(&["hand_l", "hand_r", "head", "around", "quick"]).unwrap();
        let target = IkTarget::new(object, name, game.near(object));
        game.world.set_ik_targets([target])
    }),
    Deed("ask to interact", 20, |game, object| {
        game.world.set_interaction_requests(object, &[InteractionRequest::new("tackle")])
    }),
    Deed("push a ragdoll", 20, |game, object| {
        let (joint, impulse) = (game.any_joint(object), game.any_vector(150.0));
        game.world.push_ragdoll(object, joint, impulse, None)
    }),
    Deed("tell a ragdoll", 15, |game, object| {
        let behavior = game.pick(RagdollBehavior::ALL).unwrap();
        game.world.set_ragdoll_behavior(object, behavior)
    }),
    Deed("look", 20, |game, object| {
        let point = game.near(object);
        game.world.set_look_targets([(object, Some(point))])
    }),
    Deed("throw", 30, |game, object| {
        let (thing, base) = (game.any_object().unwrap(), game.world.base(object)?);
        let from = base.transform_point(Vec3::new(0.0, 1.0, 7.0) + game.any_vector(0.5));
        let flight = Projectile::new(from, base.rotation * Vec3::new(0.0, 5.5, -5.0), 0.17);
        game.world.set_catch_targets([(object, Some(flight.with_object(thing)))])
    }),
    Deed("lure", 15, |game, object| game.world.set_lure(object, Some(Lure::new("barrel", 0.2)))),
    Deed("give an order", 20, |game, object| {
        let (other, point) = (game.any_object().unwrap(), game.near(object));
        let orders =
            [Order::Attend(other), Order::GoTo(point), Order::Act("sniff".into()), Order::GiveUp, Order::Release];
        let order = game.pick(&orders).unwrap();
        game.world.order(object, order)
    }),
    Deed("join a flock", 40, |game, flock| {
        let (id, member) = (game.random.below(12) as u64, game.any_object().unwrap());
        let (position, velocity) = (game.near(flock), game.any_vector(3.0));
        let agent = if id == 0 { Agent::driving(id, member, velocity) } else { Agent::new(id, position, velocity) };
        game.world.set_agents(flock, [agent])
    }),
    Deed("set an importance", 30, |game, object| game.world.set_importances([(object, game.random.between(0.0, 1.0))])),
    Deed("borrow colliders", 15, |game, object| {
        let lender = game.any_object();
        game.world.borrow_colliders(object, lender)
    }),
    Deed("change the wind", 3, |game, object| {
        let (wind, centre) = (game.any_vector(20.0), game.near(object));
        game.world.set_wind(Wind::new(wind).with_gusts(0.5))?;
        game.world.set_wind_source(game.random.below(3) as u64, WindSource::new(centre, 5.0, 30.0))
    }),
];
