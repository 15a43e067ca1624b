// Works out what a click on a board means, from the legal actions and the parameters that shapes give.
// It knows no game and no rule: the engine judges whatever it composes. It touches no page, so Node can test it.

/** The parameters that have been picked so far, for one position. It never changes. */
export class Composer {
  constructor(scene, choices, picked = {}) {
    this.scene = scene;
    this.choices = choices;
    this.picked = picked;
  }

  get isEmpty() {
    return Object.keys(this.picked).length === 0;
  }

  with(picked) {
    return new Composer(this.scene, this.choices, picked);
  }

  paramsOf(kind) {
    return (this.scene.kinds[kind]?.params ?? []).map((param) => param.name);
  }

  /** Returns the legal choices that have all of these values. */
  agreeing(params) {
    const agrees = (action) => Object.entries(params).every(([name, value]) => action[name] === value);
    return this.choices.filter((choice) => agrees(choice.action));
  }

  /** Returns an action for each of these kinds that has just these parameters. */
  complete(kinds, params) {
    const names = Object.keys(params);
    const fits = (own) => own.length === names.length && own.every((name) => names.includes(name));
    return [...new Set(kinds)].filter((kind) => fits(this.paramsOf(kind))).map((kind) => ({ kind, ...params }));
  }

  /** Shapes give a kind's parameters in its own order, so that a move is never picked from its end. */
  starts(kind, params) {
    const isOfPoint = (name) => name === this.scene.x_param || name === this.scene.y_param;
    const ofShapes = this.paramsOf(kind).filter((name) => !isOfPoint(name));
    return ofShapes.slice(0, Object.keys(params).length).every((name) => name in params);
  }

  /** Returns each way to add one of a click's alternatives to what is picked. */
  additions(alternatives) {
    const isNew = (params) => Object.keys(params).every((name) => !(name in this.picked));
    return alternatives.filter(isNew).map((params) => ({ ...this.picked, ...params }));
  }

  /** Returns what a click leads to among the listed choices: whole `actions`, or a composer that has `more`. */
  listed(alternatives) {
    for (const params of this.additions(alternatives)) {
      const kinds = this.agreeing(params).map((choice) => choice.action.kind);
      const actions = this.complete(kinds, params);
      if (actions.length > 0) {
        return { actions };
      }
      if (kinds.some((kind) => this.starts(kind, params))) {
        return { more: this.with(params) };
      }
    }
    return undefined;
  }

  /** Returns the whole actions of some kinds that a click gives, whether or not they are listed. */
  guessed(kinds, alternatives) {
    const actions = this.additions(alternatives).flatMap((params) => this.complete(kinds, params));
    return actions.length > 0 ? { actions } : undefined;
  }

  /** A choice with a note stands for others that are not listed, so a click may give one of those. */
  sampled(alternatives) {
    const samples = this.agreeing(this.picked).filter((choice) => choice.note);
    return this.guessed(samples.map((choice) => choice.action.kind), alternatives);
  }

  /**
   * Returns what a click on a shape leads to, if anything. It goes on with what is picked if it can, and else starts
   * again from that shape. Failing both, it gives an action that is not listed, so that the engine can say why not.
   */
  choose(alternatives) {
    const afresh = this.isEmpty ? undefined : this.with({}).listed(alternatives);
    const kinds = Object.keys(this.scene.kinds);
    const legalKinds = this.choices.map((choice) => choice.action.kind);
    return (
      this.listed(alternatives) ??
      (afresh?.more && { ...afresh, isAfresh: true }) ??
      this.sampled(alternatives) ??
      this.guessed(legalKinds, alternatives) ??
      this.guessed(kinds, alternatives)
    );
  }

  /** Returns the actions that a click on a point of the field gives, if it gives any now. */
  choosePoint(x, y) {
    const { x_param: xName, y_param: yName } = this.scene;
    if (!xName || !yName) {
      return undefined;
    }
    const kinds = this.agreeing(this.picked).map((choice) => choice.action.kind);
    return this.guessed(kinds, [{ [xName]: x, [yName]: y }]);
  }

  /** Returns the choices that need a button, given the names of all the parameters that shapes give. */
  unclickable(given) {
    const clickable = new Set([...given, this.scene.x_param, this.scene.y_param]);
    return this.choices.filter(({ action }) => {
      const params = this.paramsOf(action.kind);
      const needsButton = params.length === 0 || params.some((name) => !clickable.has(name));
      return needsButton && !(action.end_turn && this.isListed({ ...action, end_turn: false }));
    });
  }

  isListed({ end_turn: endsTurn, ...rest }) {
    return this.agreeing(rest).some(({ action }) => Boolean(action.end_turn) === Boolean(endsTurn));
  }

  /** Has an action end the turn if the player wishes that and it may, or if it is legal only so. */
  ending(action, isWished) {
    if (!this.scene.kinds[action.kind]?.may_end_turn) {
      return action;
    }
    const ended = { ...action, end_turn: true };
    const mustEnd = this.isListed(ended) && !this.isListed({ ...action, end_turn: false });
    return isWished || mustEnd ? ended : action;
  }
}
