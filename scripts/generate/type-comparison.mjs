// Whether today's version of a TypeScript type serves every program that the released one did.
//
// Assignability alone cannot say. It lets a method narrow its parameters and an option vanish, and it refuses a new
// event type. So this walks the two types side by side, knowing which way the values flow, and leaves the compiler to
// judge whatever the package does not declare itself.

import { basename } from "node:path";
import { ModifierFlags, ObjectFlags, SymbolFlags, TypeFlags } from "typescript/sync";

/** A program hands these values to the package, which must still accept them all. */
const IN = "in";
/** The package hands these values to a program, which must still be able to use them. */
export const OUT = "out";

const reverse = (flow) => (flow === IN ? OUT : IN);
const membersOf = (type) => (type.isUnionType() ? type.getTypes() : [type]);
const isOptional = (symbol) => (symbol.flags & SymbolFlags.Optional) !== 0;
const isClass = (type) => type.isObjectType() && (type.objectFlags & ObjectFlags.Class) !== 0;
/** The shortest of some lists of breaks: that of the nearest match. */
const fewest = (lists) => lists.reduce((best, list) => (list.length < best.length ? list : best));

export class TypeComparison {
  #checker;
  #folder;
  /** The breaks between each pair of object types. It also ends the walk round a type that contains itself. */
  #compared = new Map();
  /** Each released type that the walk has met, with the way that it flowed. */
  #met = new Set();

  /** `folder` holds the package's own declarations, of both versions. */
  constructor(checker, folder) {
    this.#checker = checker;
    this.#folder = basename(folder).toLowerCase();
  }

  /** The ways that a released type has been seen to flow. What no function takes is held to the rules of an output. */
  flowsOf(type) {
    const flows = [IN, OUT].filter((flow) => membersOf(type).every(({ id }) => this.#met.has(`${id} ${flow}`)));
    return flows.length > 0 ? flows : [OUT];
  }

  /** One sentence for each way in which `now` breaks a program written for `was`. `path` says where the type is. */
  breaks(was, now, flow, path) {
    for (const { id } of membersOf(was)) this.#met.add(`${id} ${flow}`);
    if (was.id === now.id) return [];
    if (now.flags & TypeFlags.Any) return [`${path} has lost its type, and is any`];
    if (was.isTypeParameter() || now.isTypeParameter()) return this.#generic(was, now, flow, path);
    if (was.isUnionType() || now.isUnionType()) return this.#union(was, now, flow, path);
    if (this.#isOwn(was) && this.#isOwn(now)) return this.#object(was, now, flow, path);
    if (was.isTypeReference() && now.isTypeReference() && was.getTarget().id === now.getTarget().id) {
      const [before, after] = [was, now].map((type) => this.#checker.getTypeArguments(type));
      return before.flatMap((argument, index) => this.breaks(argument, after[index], flow, path));
    }
    return this.#assignable(was, now, flow, path);
  }

  #assignable(was, now, flow, path) {
    const [source, target] = flow === IN ? [was, now] : [now, was];
    if (this.#checker.isTypeAssignableTo(source, target)) return [];
    return [`${path} was ${this.#show(was)}, and is ${this.#show(now)}`];
  }

  #generic(was, now, flow, path) {
    if (flow === OUT && was.isTypeParameter()) {
      return now.isTypeParameter() ? [] : this.#assignable(was, now, flow, path);
    }
    const bound = (type) => (type.isTypeParameter() ? (type.getConstraint() ?? this.#checker.getUnknownType()) : type);
    return this.breaks(bound(was), bound(now), flow, path);
  }

  /** A set of strings may grow whichever way it flows, like a non-exhaustive enum. No other output may widen. */
  #union(was, now, flow, path) {
    const [before, after] = [membersOf(was), membersOf(now)];
    const tag = this.#tagOf(before);
    if (tag !== undefined) return this.#taggedUnion(before, after, tag, flow, path);

    const match = (member, others, compare, complaint) => {
      const kin = others.filter((other) => other.getSymbol()?.name === member.getSymbol()?.name);
      if (others.some((other) => compare(other).length === 0)) return [];
      if (member.getSymbol() && kin.length > 0) return fewest(kin.map(compare));
      return [`${path} ${complaint} ${this.#show(member)}`];
    };
    if (flow === IN) {
      return before.flatMap((old) => match(old, after, (to) => this.breaks(old, to, IN, path), "no longer accepts"));
    }
    const words = before.filter((member) => member.isStringLiteralType());
    const lost = words.filter((word) => !this.#checker.isTypeAssignableTo(word, now));
    const held = after.filter((member) => words.length === 0 || !member.isStringLiteralType());
    return [
      ...lost.map((word) => `${path} is no longer ever ${this.#show(word)}`),
      ...held.flatMap((to) => match(to, before, (old) => this.breaks(old, to, OUT, path), "may now be")),
    ];
  }

  /** Members are paired by their tags, such as `type: "landed"`, and new tags may come. */
  #taggedUnion(before, after, tag, flow, path) {
    const untagged = flow === OUT ? after.filter((member) => this.#tags(member, tag).length === 0) : [];
    const changes = before.flatMap((was) =>
      this.#tags(was, tag).flatMap((value) => {
        const place = `${path}[${tag}: "${value}"]`;
        const now = after.find((member) => this.#tags(member, tag).includes(value));
        return now ? this.#members(was, now, flow, place, tag) : [`${place} is gone`];
      }),
    );
    return [...changes, ...untagged.map((member) => `${path} may now be ${this.#show(member)}`)];
  }

  /** The name of the property that tells a union's members apart, if there is one. */
  #tagOf(members) {
    if (members.length < 2 || !members.every((member) => this.#isOwn(member))) return undefined;
    const names = members[0].getProperties().map(({ name }) => name);
    return names.find((name) => members.every((member) => this.#tags(member, name).length > 0));
  }

  #tags(type, name) {
    const property = this.#isOwn(type) && type.getProperty(name);
    const values = property ? membersOf(this.#checker.getTypeOfSymbol(property)) : [];
    return values.every((value) => value.isStringLiteralType()) ? values.map(({ value }) => value) : [];
  }

  #object(was, now, given, path) {
    // Only the package makes instances of its classes, so those that come back in are its own.
    const flow = isClass(was) ? OUT : given;
    const pair = `${was.id} ${now.id} ${flow}`;
    if (!this.#compared.has(pair)) {
      this.#compared.set(pair, []);
      const place = was.isClassOrInterface() ? was.getSymbol().name : path;
      this.#compared.set(pair, [
        ...this.#members(was, now, flow, place),
        ...this.#indexes(was, now, flow, place),
        ...this.#overloads(was.getCallSignatures(), now.getCallSignatures(), flow, place),
        ...this.#overloads(this.#constructors(was), this.#constructors(now), flow, `new ${place}`),
      ]);
    }
    return this.#compared.get(pair);
  }

  #members(was, now, flow, path, except) {
    const [before, after] = [was, now].map((type) => {
      const usable = type
        .getProperties()
        .filter((each) => each.name !== except && this.#isPublic(each.valueDeclaration));
      return new Map(usable.map((each) => [each.name, each]));
    });
    const changes = [...before].flatMap(([name, old]) =>
      after.has(name) ? this.#member(old, after.get(name), flow, `${path}.${name}`) : [`${path}.${name} is gone`],
    );
    const demanded = [...after.values()].filter((each) => flow === IN && !before.has(each.name) && !isOptional(each));
    return [...changes, ...demanded.map(({ name }) => `${path}.${name} is new, and required`)];
  }

  #member(was, now, flow, path) {
    if (was.id === now.id) return [];
    const [before, after] = this.#checker.getTypeOfSymbol([was, now]);
    const changes = this.breaks(before, after, flow, path);
    if (flow === IN || this.#checker.isReadonlySymbol(was)) return changes;
    if (this.#checker.isReadonlySymbol(now)) return [...changes, `${path} is now read-only`];
    return was.flags & SymbolFlags.SetAccessor ? [...changes, ...this.breaks(before, after, IN, path)] : changes;
  }

  #indexes(was, now, flow, path) {
    return was.getIndexInfos().flatMap(({ keyType, valueType }) => {
      const place = `${path}[${this.#show(keyType)}]`;
      const index = now.getIndexInfos().find((each) => each.keyType.id === keyType.id);
      return index ? this.breaks(valueType, index.valueType, flow, place) : [`${place} is gone`];
    });
  }

  /** Each released overload needs one of today's that serves its callers. */
  #overloads(before, after, flow, path) {
    if (before.length > 0 && after.length === 0) return [`${path} can no longer be called`];
    return before.flatMap((was) => fewest(after.map((now) => this.#signature(was, now, flow, path))));
  }

  /** Arguments flow against their function: into one of the package's, and out to a program's callback. */
  #signature(was, now, flow, path) {
    const parameter = (signature, index) => this.#checker.getParameterType(signature, index);
    const [before, after] = [was.getParameters(), now.getParameters()];
    const changes = before.flatMap(({ name }, index) =>
      index < after.length || now.hasRestParameter
        ? this.breaks(parameter(was, index), parameter(now, index), reverse(flow), `${path}(${name})`)
        : [`${path}(${name}) is gone`],
    );
    const added = flow === OUT ? after.slice(before.length, now.hasRestParameter ? -1 : undefined) : [];
    const demanded = added.filter((each) => !this.#checker.isOptionalParameter(each.valueDeclaration.resolve()));
    const isIgnored = flow === OUT && was.getReturnType().flags & TypeFlags.Void;
    return [
      ...changes,
      ...demanded.map(({ name }) => `${path}(${name}) is new, and required`),
      ...(isIgnored ? [] : this.breaks(was.getReturnType(), now.getReturnType(), flow, `${path}()`)),
    ];
  }

  #constructors(type) {
    return type.getConstructSignatures().filter((each) => !each.isAbstract && this.#isPublic(each.declaration));
  }

  #isPublic(declaration) {
    if (!declaration || !this.#declares(declaration)) return true;
    return !(declaration.resolve().modifierFlags & ModifierFlags.NonPublicAccessibilityModifier);
  }

  /** Whether this is an object type that the package spells out, unlike `Promise` or three's `Mesh`. */
  #isOwn(type) {
    if (type.isIntersectionType()) return type.getTypes().every((part) => part.isObjectType());
    if (!type.isObjectType()) return false;
    return type.isMappedType() || (type.getSymbol()?.declarations.some((each) => this.#declares(each)) ?? false);
  }

  #declares(declaration) {
    return declaration.path.toLowerCase().includes(this.#folder);
  }

  #show(type) {
    return this.#checker.typeToString(type);
  }
}
