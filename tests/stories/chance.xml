<block id="dice">
  <say>{random(1, 6)} {random(1, 6)} {random(-1000000000000, 1000000000000)} {round(random(0.0, 1000.0))} {random(3, 3)}</say>
  <call block="draw"/><call block="draw"/><call block="draw"/>
</block>

<block id="draw">
  <pick mode="shuffle"><say exec="passthrough">a</say><say exec="passthrough">b</say><say exec="passthrough">c</say></pick>
  <pick mode="random"><say>x</say><say>y</say><say>z</say></pick>
</block>
