<var name="coins" value="1"/>

<block id="shop">
  <choice>
    <option text="Tea for {coins}" if="coins gt 0" id="tea" tags="drink, hot">
      <set var="coins" to="coins - 1"/>
    </option>
    <option text="Cake" if="coins gt 5" show="disabled"/>
    <option text="Ask the way" once="true" show="disabled">
      <choice>
        <option text="North"><say>Uphill.</say></option>
        <option text="South" goto="south"><say>Downhill.</say></option>
      </choice>
      <say>She points.</say>
    </option>
    <fallback goto="south"><say>Nothing is left.</say></fallback>
  </choice>
  <goto block="shop"/>
</block>

<block id="south">
  <choice show="disabled"><option text="Locked" if="false"/></choice>
  <choice once="true">
    <fallback if="false"><say>never</say></fallback>
    <option text="Hidden" if="false"/>
  </choice>
  <say>With nothing to pick and no fallback, the story carries on.</say>
</block>
