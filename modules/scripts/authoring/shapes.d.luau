export type Role = "viewer" | "moderator" | "owner"
export type Verdict = boolean | string | nil
export type Stack = { item: string, count: number? }
export type ItemKind = { id: string, label: string, kg: number, stack: number }
export type Button = { label: string, command: string }
export type Panel = { title: string?, lines: { string }?, buttons: { Button }? }
export type Map = { name: string, size_m: number, spawns: { vector } }
export type Zone = { name: string?, kind: string, position: vector, radius_m: number }
export type Structure = { id: number, owner: Player, position: vector, pieces: number }
export type Activity = { id: string, thing: Thing? }
export type Stats = {
	health: number,
	stamina: number,
	hunger: number,
	thirst: number,
	temperature: number,
	energy: number,
	sleep: number,
	immunity: number,
}
