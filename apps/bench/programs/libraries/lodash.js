{
  const { below, list, order, sentence, step } = workload;
  const orders = list(2000, order);
  const total = (row) => _.sumBy(row.items, (item) => item.count * item.price);

  step("group", 20, (round) =>
    _(orders)
      .filter({ paid: round % 2 === 0 })
      .groupBy("customer.region")
      .mapValues((rows) => _.round(_.meanBy(rows, total), 2))
      .value(),
  );
  step("sort", 6, (round) =>
    _.map(_.orderBy(orders, ["customer.name", total], ["asc", round % 2 ? "asc" : "desc"]), "id"),
  );
  step("clone", 3, () => _.isEqual(_.cloneDeep(orders), orders));
  step("merge", 1500, (round) => _.keys(_.merge({}, orders[round], _.omit(orders[round + 1], "customer.address"))));
  step("sets", 15, () => {
    const [left, right] = list(2, () => list(2000, () => below(5000)));
    return [_.uniq(left), _.intersection(left, right), _.xor(left, right), _.flatten(_.zip(left, right))].map(_.sum);
  });
  step("strings", 3000, () => {
    const text = sentence(6);
    return (
      _.camelCase(text) + _.kebabCase(text) + _.truncate(_.startCase(text)) + _.escape(`<${_.padStart(text, 50)}>`)
    );
  });
  step("template", 60, (round) => {
    const render = _.template(
      `<h${round}><% _.each(rows, function (row) { %><li><%- row.note %>: <%= row.id %></li><% }) %>`,
    );
    return render({ rows: _.slice(orders, round * 20, round * 20 + 80) });
  });
  step("functions", 20, (round) => {
    const scale = _.curry((factor, value) => factor * value);
    const label = _.memoize(_.flow(scale(round), Math.floor, String));
    return _.countBy(orders, (row) => label(_.get(row, "items[0].count")));
  });
}
