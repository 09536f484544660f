//! Making one thing. Inputs become outputs in one transaction at the end, so stopping early costs nothing.

use lambeer_sim::events::{Product, ToolUse};
use lambeer_sim::messages::{RecipeText, Recipes};
use lambeer_sim::{ActorId, Refusal, Setup, Transaction, World};

use crate::Crafting;
use crate::tuning::Recipe;

/// A recipe for which a player has the heat and the tool. Whether they have its inputs is for a transaction to say.
pub(crate) struct Prepared<'a> {
    recipe: &'a Recipe,
    products: Vec<Product>,
    tool: Option<ToolUse>,
}

impl Prepared<'_> {
    /// Turns the inputs into the outputs, so many times over.
    pub(crate) fn make(
        &self,
        items: &mut Transaction,
        actor: ActorId,
        times: u32,
    ) -> Result<(), &'static str> {
        for (kind, count) in &self.recipe.inputs {
            items.consume(*kind, u32::from(count.get()) * times, actor)?;
        }
        let mut outputs = self.recipe.outputs.iter().zip(&self.products);
        outputs.try_for_each(|((kind, count), product)| {
            items.give_with(*kind, u32::from(count.get()) * times, &product.data, actor)
        })
    }
}

pub(crate) fn declare(setup: &mut Setup<Crafting>) {
    setup.rule_state(Crafting::recipes);
}

impl Crafting {
    /// Checks that a body has the heat and the tool that a recipe needs, and has each of its outputs reviewed, in order.
    pub(crate) fn prepare(&self, world: &World, actor: ActorId, name: &str) -> Result<Prepared<'_>, Refusal> {
        let recipe = self.tuning.recipes.get(name).ok_or("no_such_recipe")?;
        if recipe.heat && !self.has_heat(world, actor) {
            return Err("needs_heat".into());
        }
        let tool = recipe.tool.map(|kind| world.find_tool(actor, kind)).transpose()?;
        let mut ingredients = Vec::new();
        for (kind, count) in &recipe.inputs {
            // What is missing is for the transaction to say, since taking one input may free another.
            let portions = world.items.to_consume(*kind, count.get().into(), actor).unwrap_or_default();
            ingredients.extend(portions.into_iter().map(|(stack, _)| stack));
        }
        let reviewed = recipe.outputs.keys().map(|kind| {
            let mut product = Product::new(*kind, ingredients.clone());
            world.attempt(&mut product).map(|()| product)
        });
        Ok(Prepared { recipe, products: reviewed.collect::<Result<_, _>>()?, tool })
    }

    pub(crate) fn finish(&self, world: &mut World, actor: ActorId, name: &str) -> Result<(), Refusal> {
        let prepared = self.prepare(world, actor, name)?;
        world.transact("craft", |items| prepared.make(items, actor, 1))?;
        prepared.tool.into_iter().for_each(|tool| world.emit(tool));
        world.count(self.crafted, 1);
        Ok(())
    }

    fn recipes(&self, world: &World) -> Recipes {
        let kinds = world.items.kinds();
        let texts = self.tuning.recipes.iter().map(|(id, recipe)| {
            let [inputs, outputs] = [&recipe.inputs, &recipe.outputs].map(|side| {
                side.iter().filter_map(|(id, count)| Some((kinds.number(*id)?, count.get().into()))).collect()
            });
            RecipeText {
                id: id.clone(),
                inputs,
                outputs,
                seconds: recipe.seconds.f32(),
                needs_heat: recipe.heat,
            }
        });
        Recipes { recipes: texts.collect() }
    }
}
